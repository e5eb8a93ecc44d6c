# The worked example of ID3: 15 salespeople. The article's own table is lost, so this one is
# reconstructed to fit the facts that the article reports. Its people are fictional.
organisation: Sales team (reconstructed example)
period: 2026Q4
input: data/sales-team/sales_team.csv
columns: {id: id, rating: grade}
grades: [C, B, A]

indicators:
  personal_sales: {levels: [C, B, A]}
  department_orders: {levels: [C, B, A]}
  selling_expenses: {levels: [C, B, A]}
  payment_collection: {levels: [C, B, A]}
  customer_satisfaction: {levels: [D, C, B, A]}

letter: {show: {score: true}}

# These follow the article. For real ratings, delete both lines and keep the defaults.
analysis: {prune: false, conflicts: set_aside, guards: false}
weights: {objective: dependency}
