// The decisions that are made on this page. The browser keeps them until they are downloaded.
class Decisions extends EventTarget {
  constructor(storage, period, run) {
    super();
    Object.assign(this, { storage, prefix: `appraisal ${period} `, made: new Map(), who: "" });
    this.key = this.prefix + run;
    this.isDownloaded = false;
    this.isKept = true;
  }

  read(key) {
    return JSON.parse(this.storage?.getItem(key) ?? "[]");
  }

  load() {
    this.made = new Map(this.read(this.key).map((each) => [each.id, each]));
    this.who = [...this.made.values()].at(-1)?.who ?? this.who;
    this.dispatchEvent(new Event("change"));
  }

  save() {
    try {
      if (this.isDownloaded || !this.made.size) this.storage.removeItem(this.key);
      else this.storage.setItem(this.key, JSON.stringify([...this.made.values()]));
    } catch {
      this.isKept = false; // the browser refuses, or is full
    }
    this.dispatchEvent(new Event("change"));
  }

  decide(...decisions) {
    for (const each of decisions) {
      this.made.set(each.id, each);
      this.who = each.who;
    }
    this.isDownloaded = false;
    this.save();
  }

  undo(id) {
    this.made.delete(id);
    this.isDownloaded = false;
    this.save();
  }

  downloaded() {
    this.isDownloaded = true;
    this.save();
  }

  // The keys of other runs of this period, whose decisions were never downloaded.
  strays() {
    const keys = Array.from({ length: this.storage?.length ?? 0 }, (unused, n) => this.storage.key(n));
    return keys.filter((key) => key.startsWith(this.prefix) && key !== this.key);
  }

  // Takes those that `fit`, and forgets the rest.
  adopt(fit) {
    const keys = this.strays();
    const found = keys.flatMap((key) => this.read(key)).filter((each) => fit(each) && !this.made.has(each.id));
    for (const key of keys) this.storage.removeItem(key);
    this.decide(...found);
  }
}

function timeNow(now = new Date()) {
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 19).replace("T", " ");
}
