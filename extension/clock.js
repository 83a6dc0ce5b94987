// A worker's timers keep time, where those of a background tab are held back to one a second.

self.onmessage = ({ data: [id, delay] }) => setTimeout(() => self.postMessage(id), delay);
