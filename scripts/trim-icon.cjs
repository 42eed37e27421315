// A loader for the pages' build. It leaves out of each icon what costs bytes and draws nothing.
module.exports = function trimIcon(source) {
  // Each stroke has a random key, which does not compress. Its position will do.
  let position = 0;
  const withShortKeys = source.replace(/\bkey: "\w+"/g, () => `key: ${position++}`);
  // Former names only become class names, which no style uses.
  return withShortKeys.replace(/\baliases: \[[^\]]*\]/, '');
};
