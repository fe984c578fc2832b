"""What the compiled code of several parsers shares: arrays, forests and SIMD vectors."""
