// Everyone, by their row: finding them, counting them and comparing them.
class Staff {
  constructor(people, classes) {
    Object.assign(this, people, { classes });
    this.rows = this.id.map((id, row) => row);
    this.rowOf = new Map(this.id.map((id, row) => [id, row]));
    this.now = [...this.grade]; // with the decisions on this page
  }

  label(row) {
    return this.name[row] || this.id[row];
  }

  of(group, row) {
    return this[group].names[this[group].of[row]];
  }

  has(group) {
    return this[group].names.some(Boolean);
  }

  // For each team, whether it is this one or reports to it. Managers may form a loop.
  teamsUnder(top) {
    const { above } = this.team;
    return above.map((unused, team) => {
      for (let steps = 0; team >= 0 && team !== top && steps < 50; steps++) team = above[team];
      return team === top;
    });
  }

  // A test of whether all the words are in someone's name, or in the name of one of their groups.
  finder(text) {
    const words = folded(text).split(/[\s,]+/).filter(Boolean);
    if (!words.length) return () => true;
    const holds = (name) => words.every((word) => name.includes(word));
    this.searched ??= this.rows.map((row) => folded(`${this.name[row]} ${this.id[row]}`));
    const groups = [this.team, this.giver, this.department, this.family];
    const found = groups.map((group) => (group.searched ??= group.names.map(folded)).map(holds));
    return (row) => holds(this.searched[row]) || groups.some((group, g) => found[g][group.of[row]]);
  }

  // For each of a group's names, how many have each grade.
  counts(group, grades = this.now) {
    const counts = group.names.map(() => Array(this.classes).fill(0));
    grades.forEach((grade, row) => grade >= 0 && counts[group.of[row]][grade]++);
    return counts;
  }

  // Colleagues with no better results and a higher grade, and with no worse and a lower one.
  conflicts(row) {
    const [own, grade, family] = [this.ranks[row], this.now[row], this.family.of];
    const found = { higher: [], lower: [] };
    if (!own || grade < 0) return found;
    this.ranks.forEach((theirs, other) => {
      const sign = Math.sign(this.now[other] - grade);
      if (!theirs || !sign || this.now[other] < 0 || family[other] !== family[row]) return;
      if (own.every((rank, a) => sign * (rank - theirs[a]) >= 0)) found[sign > 0 ? "higher" : "lower"].push(other);
    });
    return found;
  }
}

async function cardOf(staff, row) {
  const holder = [...document.querySelectorAll("[data-ids]")].find((each) => each.dataset.ids.split("\t").includes(staff.id[row]));
  if (!holder) return null;
  const bytes = Uint8Array.from(atob(holder.textContent), (each) => each.charCodeAt(0));
  const deck = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const [results, goals, comment, language, letter] = deck[staff.id[row]];
  return { results, goals, comment, language, letter };
}
