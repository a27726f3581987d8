// The names of the messages between page, preload and main. Each keeps its name on both hops.
export const CONNECT = 'codalus:connect';
export const PORT = 'codalus:port';
export const MENU = 'codalus:menu';
export const COMMAND = 'codalus:command';
export const ZOOM = 'codalus:zoom';
