"""The passes over host code, which stays the user's C++."""
