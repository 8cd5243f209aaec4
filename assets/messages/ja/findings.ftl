### What a finding says: evidence, never motive.
