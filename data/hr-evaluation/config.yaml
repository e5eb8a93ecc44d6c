# The worked example of rough sets: the article's table of 8 people, who have no names.
organisation: HR evaluation (worked example)
period: 2026Q4
input: data/hr-evaluation/hr_evaluation.csv
columns: {id: id, rating: rating}
grades: [1, 2, 3]
meanings: {1: Poor, 2: Medium, 3: Good}

indicators:
  knowledge: {levels: [1, 2, 3]}
  innovation: {levels: [1, 2, 3]}
  communication: {levels: [1, 2, 3]}
  adaptability: {levels: [1, 2, 3]}
  school: {levels: [1, 2, 3], actionable: false}
  health: {levels: [1, 2, 3], actionable: false}
  resilience: {levels: [1, 2, 3]}
  ambition: {levels: [1, 2, 3]}

letter: {show: {score: true}}

# These follow the article. For real ratings, delete both lines and keep the defaults.
analysis: {prune: false, conflicts: set_aside, guards: false}
weights: {objective: dependency}
