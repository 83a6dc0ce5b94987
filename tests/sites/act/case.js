// Each page reports in its title whether it was worked as a person would work it.

Object.assign(window, {
  $: (selector) => document.querySelector(selector),
  pass: () => void (document.title.startsWith("FAIL") || (document.title = "PASS")),
  fail: (why) => void (document.title = `FAIL ${why}`),
  hit: (event, element) => element.contains(document.elementFromPoint(event.clientX, event.clientY)),
});
