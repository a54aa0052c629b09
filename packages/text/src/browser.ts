export { fetchJapaneseDictionaryWith } from './japanese/fetch-dictionary.ts';
