"""What every stage needs: geometry, colours, numbers, limits, errors, files and diagnostics."""
