// Numbers as text, the same in every locale.
/* exported numberText, intervalTexts, counted, groupBy */

/** @type {Map<string, Intl.NumberFormat>} */
const numberFormats = new Map();

/**
 * @param {number} value
 * @param {number} leastDecimals
 * @param {number} decimals
 */
function withDecimals(value, leastDecimals, decimals) {
  const key = `${leastDecimals} ${decimals}`;
  const format = numberFormats.get(key) || new Intl.NumberFormat(
      'en-US', {minimumFractionDigits: leastDecimals, maximumFractionDigits: decimals});
  numberFormats.set(key, format);
  return format.format(value).replace(/^-(?=[0.]*$)/, '').replace('-', '−');
}

/**
 * The decimals that show so many significant digits.
 * @param {number} value
 * @param {number} digits
 */
function decimalsFor(value, digits) {
  return Math.max(0, digits - 1 - Math.floor(Math.log10(Math.abs(value))));
}

/** @param {number} value */
function isExtreme(value) {
  return Math.abs(value) < 1e-6 || Math.abs(value) >= 1e15;
}

/**
 * @param {Value} value
 * @param {number} digits
 */
function numberText(value, digits = 4) {
  if (value === null) return '–';
  if (value === 0) return '0';
  if (isExtreme(value)) return Number(value.toPrecision(digits)).toExponential();
  return withDecimals(value, 0, decimalsFor(value, digits));
}

/**
 * A mean and its half-width, to the same decimal. The second is empty if there is no interval.
 * @param {Value} mean
 * @param {Value} half
 */
function intervalTexts(mean, half) {
  if (mean === null || !half) return [numberText(mean), ''];
  if (isExtreme(half)) return [numberText(mean), '± ' + numberText(half, 2)];
  const decimals = decimalsFor(half, 2);
  return [withDecimals(mean, decimals, decimals), '± ' + withDecimals(half, decimals, decimals)];
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * In order of first appearance.
 * @template T, Key
 * @param {Iterable<T>} items
 * @param {(item: T) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) || [];
    groups.set(key, group);
    group.push(item);
  }
  return groups;
}
