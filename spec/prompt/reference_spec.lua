require "spec.prompt.entries"(function() return true end)
