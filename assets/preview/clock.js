// Playback time. The reading only grows while it runs; the time within the loop derives from it.

let base = 0;
let since = 0;
let speed = 1;

export const clock = {
  running: false,
  length: 0,

  get reading() {
    return Math.floor(base + (this.running ? (performance.now() - since) * speed : 0));
  },

  get time() {
    return this.timeAt(this.reading);
  },

  timeAt(reading) {
    return this.length ? reading % this.length : 0;
  },

  set({ time = this.time, length = this.length, running = this.running, rate = speed }) {
    [base, since, speed] = [time, performance.now(), rate];
    Object.assign(this, { length, running });
  },
};
