"""An F# test file to the little that the audit can know of it."""
