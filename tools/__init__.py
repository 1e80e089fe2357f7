"""Scripts that build and describe the project."""
