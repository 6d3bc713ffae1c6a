"""HTTP and JSON on a Unix socket and for the light table, and the client for it."""
