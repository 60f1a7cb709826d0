- id: uncuda-check
  name: uncuda check
  description: List what would not translate in the changed files, for HIP unless configured otherwise.
  entry: uncuda check --changed
  language: python
  files: '(?i)\.(cu|cuh|cuhpp|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|mk|cmake)$|(^|/)((GNU)?makefile|CMakeLists\.txt)$'
  require_serial: true

- id: uncuda-sync
  name: uncuda sync
  description: Bring the generated port up to date, and fail if that changed it.
  entry: uncuda translate --fail-on-change
  language: python
  pass_filenames: false
  always_run: true  # A commit that only deletes a source changes the port too.
  require_serial: true
