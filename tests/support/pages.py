"""These helpers are for the tests that use a browser."""

LOWEST_CONTRAST = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => part / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    const isBar = element.matches(".histogram i");  // Its label stands above it.
    return colour.startsWith("rgba") || isBar ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.body.querySelectorAll(":not(script)")]
    .filter((e) => [...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((e) => luminance(getComputedStyle(e).color) / luminance(behind(e)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""
