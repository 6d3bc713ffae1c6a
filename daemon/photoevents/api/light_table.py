"""The light table's listener."""

from photoevents.api.app import Api


class LightTable:
    def __init__(self, api: Api) -> None:
        self._api = api

    async def start(self) -> str:
        """Listen, unless it does already, and return the address with its secret."""
        raise NotImplementedError

    async def stop(self) -> None:
        """Stop listening."""
