"""Pictures of machines and plots of numbers."""
