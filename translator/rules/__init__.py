"""The rule language: its model, its loader, and the tables that targets are made of."""
