"""Folder names, the plan of moves, and carrying a plan out safely."""
