"""Results as files to take away: JSON, tables for a spreadsheet, and reports with the charts."""
