"""What every part needs: errors, limits, deadlines, progress, files and workers."""
