import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Me } from './types.js';

export const MeContext = createContext<Me | null>(null);

/** Whose key is signed in, and what the server allows. Every view is inside the provider. */
export const useMe = () => useContext(MeContext) as Me;
