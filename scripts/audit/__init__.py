"""Check the HIP rules against real headers. `scripts/audit_rules.py` is the command."""
