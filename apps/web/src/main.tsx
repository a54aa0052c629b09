import { render } from 'preact';

render(<h1>Foreword</h1>, document.getElementById('app')!);
