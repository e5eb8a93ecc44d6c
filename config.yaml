# yaml-language-server: $schema=workflow/schemas/config.schema.json
# An example quarter. The company and its people are fictional.
# `appraisal manual config` describes every setting.
organisation: Example Ltd
period: 2026Q4
language: en                        # or de, es, fr, zh or zh-Hant

input: data/company/2026Q4.csv
history:                            # rated earlier periods to learn from, oldest first
  - {path: data/company/2026Q3.csv, final: true}  # final: people were told these grades

columns:
  id: Employee no.
  name: Name
  rating: Rating
  department: Department
  manager: Manager
  email: Email
  comment: Comment

grades: [C, B, A]                   # worst to best
meanings:
  C: Below expectations
  B: Meets expectations
  A: Exceeds expectations
guideline: {C: 15, B: 60, A: 25}    # shown beside the actual shares, and never forced
grading: manager                    # or computed

indicators:                         # keyed by column; management's weights are relative
  Sales: {weight: 35, unit: €}
  Customer satisfaction: {weight: 25}
  Order errors: {weight: 15, better: lower, cuts: [1, 3, 5]}
  Teamwork: {weight: 20, levels: [poor, fair, good, excellent]}
  Certification: {weight: 5, levels: [1, 2, 3], actionable: false}

protected: [Gender]                 # read for the fairness check alone

letter:
  signatory: Alex Morgan
  signatory_title: Head of People, Example Ltd
  contact: people@example.org
  issued: 2027-01-15
  appeal_by: 2027-02-12
  show: {score: true}               # the articles' composite, which does not set the grade

mail: {host: localhost, port: 1025, sender: people@example.org}
