"""What is true of the project as a whole. Nothing here changes code or knows a target."""
