"""What the user asks for: corrections, undo and learning."""
