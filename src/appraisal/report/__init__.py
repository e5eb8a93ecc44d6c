"""What HR reads: the results, and the report and workbook for the calibration meeting."""
