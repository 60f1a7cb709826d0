"""Lower libclang's tree of C++ to the IR, which is typed C.

range.holds(3)   ->   Range_holds(&range, (temporary = 3, &temporary))
"""
