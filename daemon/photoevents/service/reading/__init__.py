"""Reading files once, on all cores, for their facts, their checksums and their copies."""
