// What the build and the workers provide, beyond a page's own types.

declare const HUB_MIRROR: string | undefined;

declare module 'virtual:foreword-plugins' {
  const plugins: import('@foreword/core').Plugin[];
  export default plugins;
}
