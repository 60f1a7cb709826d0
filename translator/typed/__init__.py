"""One configuration of a compiled file, with types: libclang, the lowering, the IR and its analyses."""
