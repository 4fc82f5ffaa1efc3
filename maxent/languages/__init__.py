"""Ready languages: WikiPron's lists, each fitted on first use and cached."""
