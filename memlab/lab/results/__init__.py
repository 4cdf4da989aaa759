"""From records to totals, and the tables and sentences that state them."""
