"""Lower inline PTX to C++ that any target can use."""
