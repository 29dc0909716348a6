"""A naive simulator of the language's rules. It shares nothing with the runtime."""
