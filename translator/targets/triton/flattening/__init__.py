"""From the typed IR to the flat one: calls are inlined, and structs and arrays taken apart."""
