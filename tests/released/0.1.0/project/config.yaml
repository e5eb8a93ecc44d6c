# The company and its people are fictional.
organisation: Example Ltd
period: 2026Q4
input: 2026Q4.csv
history: [2026Q3.xlsx]
overrides: overrides.csv
columns: {id: id, name: name, email: email, language: language, rating: rating, comment: comment}
grades: [C, B, A]
indicators:
  sales: {weight: 2, unit: €, cuts: [150, 300]}
  care: {weight: 1, levels: [poor, fair, good]}
letter: {signatory: Dana Lee, issued: 2027-01-15}
mail: {host: 127.0.0.1, port: 10251, sender: hr@example.org}
