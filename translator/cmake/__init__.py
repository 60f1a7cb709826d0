"""The CMake package that translates a target's sources as part of its build, and the step that it runs."""
