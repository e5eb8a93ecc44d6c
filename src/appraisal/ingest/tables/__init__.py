"""Any table, in any format, as named columns of cells. Nothing here knows about HR."""
