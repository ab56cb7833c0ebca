std = "lua54"
max_line_length = 120
files["spec"] = { std = "+busted" }
-- Annotations can't be wrapped, and a declaration for editors has no body to use its arguments.
files["lua"] = { max_comment_line_length = false }
files["lua/types"] = { unused_args = false, ignore = { "241" } }
