"""What every part needs: errors, limits, deadlines, progress and files."""
