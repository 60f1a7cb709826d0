"""From libclang's tree of C++ to typed C."""
