"""Everything that counts, prices, embeds or answers."""
