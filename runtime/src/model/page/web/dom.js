// Building the page. Text goes in as text nodes only, so no name can become markup.
/* exported html, svg, section, note, table, leftOutNote, onDemand */

/** @typedef {Node | string | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child !== null) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Adds a section and its link to the page.
 * @param {string} id
 * @param {string} title
 * @param {string} lead
 */
function section(id, title, lead) {
  const link = Object.assign(html('a', '', title), {href: '#' + id});
  const made = html('section', '', html('h2', '', title), html('p', 'lead', lead));
  made.id = id;
  document.getElementsByTagName('nav')[0].append(link);
  return document.getElementsByTagName('main')[0].appendChild(made);
}

/** @param {string} text */
function note(text) {
  return html('p', 'note', text);
}

/**
 * @param {HTMLElement} parent
 * @param {number} count
 * @param {string} what
 */
function leftOutNote(parent, count, what) {
  if (count > 0) parent.append(note(`Left out to keep this page small: ${counted(count, what)}.`));
}

/**
 * The first cell of each row is its heading.
 * @param {string} className
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function table(className, headings, rows) {
  const head = html('tr', '', ...headings.map((text) => html('th', '', text)));
  const body = rows.map(
      (row) => html('tr', '', ...row.map((cell, i) => html(i === 0 ? 'th' : 'td', '', cell))));
  return html('div', 'scroller',
              html('table', className, html('thead', '', head), html('tbody', '', ...body)));
}

/**
 * A part that is folded away, and filled when it is first opened.
 * @param {string} title
 * @param {(parent: HTMLElement) => void} fill
 */
function onDemand(title, fill) {
  const details = html('details', '', html('summary', '', title));
  details.addEventListener('toggle', () => fill(details), {once: true});
  return details;
}
