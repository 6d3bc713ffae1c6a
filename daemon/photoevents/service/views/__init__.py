"""Reading a library, beside its writer."""
