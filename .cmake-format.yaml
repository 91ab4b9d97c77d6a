format:
  line_width: 120
lint:
  # Comments go where they have something to say, and wrapped arguments align as they read best.
  # The E codes misread foreach(RANGE) and forms of file() that are newer than the linter.
  disabled_codes: [C0111, C0113, C0307, E1120, E1122, E1126]
  public_var_pattern: '[A-Z][0-9A-Za-z_]+'
  global_var_pattern: '[A-Z][0-9A-Za-z_]+'
  internal_var_pattern: '[A-Z][0-9A-Z_]+'
  function_pattern: '[a-z_][0-9a-z_]+'
  macro_pattern: '[a-z_][0-9a-z_]+'
  local_var_pattern: '[A-Za-z][A-Za-z0-9_]*'
  private_var_pattern: '[a-z_][0-9a-z_]*'
  argument_var_pattern: '[a-z][a-z0-9_]*'
  max_arguments: 8
  max_branches: 20
  max_statements: 80
