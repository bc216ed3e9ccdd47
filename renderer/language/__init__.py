"""The language's tables and value types: kinds, variables, blocks, filters, problem codes and limits."""
